package retro_test

import (
	"testing"

	"harness/retro"
)

type relation string

const (
	covers      relation = "covers"
	contradicts relation = "contradicts"
	differs     relation = "differs from"
)

func TestWordings(t *testing.T) {
	for _, pair := range []struct {
		written string
		want    relation
		lesson  string
	}{
		{"Use pnpm, not npm.", covers, "Always use `pnpm` instead of `npm`."},
		{"Use pnpm.", covers, "Use pnpm, never npm."},
		{"Use pnpm for package management.", covers, "Use pnpm rather than npm or yarn."},
		{"Never use npm; use pnpm.", covers, "Use pnpm to install dependencies."},
		{"Don't use npm, use pnpm.", covers, "Never use npm."},
		{"Instead of npm, use pnpm.", covers, "Prefer pnpm over npm."},
		{"Use named exports exclusively; avoid default exports.", covers, "Use named exports, not default exports."},
		{"No default exports", covers, "Do not use default exports in this repo."},
		{"Run the tests before committing.", covers, "Never commit without running the tests."},
		{"Run `make test` before every commit.", covers, "Always run make test before committing."},
		{"NEVER commit unless the user asks", covers, "Do not commit until the user asks."},
		{"Never edit generated files by hand.", covers, "Do not modify generated files manually."},
		{"Never edit `api/gen/` by hand.", covers, "Do not edit files in api/gen, because they are overwritten."},
		{"Never commit secrets, tokens or `.env` files.", covers, "Never commit .env files."},
		{"Do not force-push.", covers, "Never force push."},
		{"Never use `any`.", covers, "Avoid any."},
		{"Update the changelog in every PR.", covers, "Make sure to update the changelog in each pull request."},
		{"Use `slog` for logging (e.g. `slog.Info`).", covers, "Use slog for logging, not fmt.Println."},
		{"Don't mock the DB in tests.", covers, "Never mock the database in tests."},
		{"NEVER run: `npm run dev`", covers, "Never run `npm run dev`."},
		{"不要使用 npm，使用 pnpm。", covers, "使用 pnpm，不要使用 npm"},

		{"Use npm.", contradicts, "Use pnpm, not npm."},
		{"Use npm to install dependencies.", contradicts, "Use pnpm instead of npm."},
		{"Install packages with npm.", contradicts, "Never use npm or yarn; use pnpm."},
		{"Use npm for package management.", contradicts, "Use pnpm to install packages."},
		{"Use npm, not pnpm.", contradicts, "Use pnpm, not npm."},
		{"Use tabs for indentation.", contradicts, "Indent with spaces, never tabs."},
		{"Use default exports.", contradicts, "Use named exports, not default exports."},
		{"Commit the lockfile.", contradicts, "Never commit the lockfile."},
		{"Always squash commits.", contradicts, "Do not squash commits."},
		{"Wrap lines at 80 columns.", contradicts, "Wrap lines at 100 columns."},
		{"Use jest for tests.", contradicts, "Use vitest for tests, not jest."},

		{"No new dependencies", differs, "Pin new dependencies to an exact version."},
		{"Do not make repo changes.", differs, "Show the summary before making any change."},
		{"Never force push to main.", differs, "Never push to main."},
		{"Never commit secrets.", differs, "Never commit."},
		{"Never push to main.", differs, "Never push to release branches."},
		{"Run `make lint` before committing changes to the API.", differs, "Run `make test` before committing changes to the API."},
		{"Run the linter before committing.", differs, "Run the linter after committing."},
		{"Use npm to publish releases.", differs, "Use pnpm, not npm."},
		{"Use tabs in Makefiles.", differs, "Use spaces, not tabs."},
		{"Use npm.", differs, "In the web console, use pnpm, not npm."},
		{"The pnpm lockfile is checked by CI.", differs, "Use pnpm."},
		{"Use mocks for the payment gateway.", differs, "Do not use mocks for the database."},
		{"Use mocks.", differs, "Do not use mocks for the database."},
		{"Write tests.", differs, "Never write tests that sleep."},
		{"Stop the server before migrating.", differs, "Never run the server."},
		{"Run `docker compose up` first.", differs, "Run `docker compose down` first."},
		{"Use ruff for linting.", differs, "Use mypy for type checks."},
		{"Use uv for scripts.", differs, "Use pnpm for scripts."},
		{"Add a test for each bug fix.", differs, "Add a changelog entry for each bug fix."},
		{"Never edit `api/gen`.", differs, "Never edit `web/gen`."},
		{"Tests live next to the code, run in parallel and never touch the network.", differs, "Run the tests."},
		{"Install dependencies with the offline mirror.", differs, "Install packages."},
		{"Use comments sparingly.", differs, "No emoji in commits, comments or docs."},
		{"Use comments.", differs, "No emoji in commits, comments or docs."},
		{"Run tests from the project root.", differs, "Run tests from the package root, not the repo root."},
		{"Do not commit drafts, notes or log files.", differs, "Never commit this file."},
		{"使用 npm", differs, "不要使用 yarn"},
		{"", differs, "Use pnpm."},
	} {
		written, lesson := retro.MeaningOf(pair.written), retro.MeaningOf(pair.lesson)
		if got := written.Covers(lesson); got != (pair.want == covers) {
			t.Errorf("%q %s %q, but Covers = %v\n%+v\n%+v", pair.written, pair.want, pair.lesson, got, written, lesson)
		}
		for _, got := range []bool{written.Contradicts(lesson), lesson.Contradicts(written)} {
			if got != (pair.want == contradicts) {
				t.Errorf("%q %s %q, but Contradicts = %v\n%+v\n%+v", pair.written, pair.want, pair.lesson, got, written, lesson)
			}
		}
	}
}

func TestKeyIgnoresFormButNotNegation(t *testing.T) {
	key := retro.Key("Use pnpm, not npm.")
	if other := retro.Key("**Never** use `npm`; always use `pnpm`"); other != key {
		t.Errorf("keys %q and %q differ", key, other)
	}
	if retro.Key("Use npm, not pnpm.") == key {
		t.Error("opposite rules share a key")
	}
}

package retro

// RecipeKind is a kind of check that harness can write and prove.
type RecipeKind string

// The recipes, each with the meaning of its Value.
const (
	ForbidImport     RecipeKind = "forbid-import"     // the import path
	ForbidCall       RecipeKind = "forbid-call"       // the call or identifier, such as fmt.Println
	EnableRule       RecipeKind = "enable-rule"       // the linter's name for the rule
	AddTask          RecipeKind = "task"              // the command
	RunTask          RecipeKind = "run-task"          // the existing task that CI runs
	ForbidPattern    RecipeKind = "forbid-pattern"    // literal text that added lines must not hold
	RequireCompanion RecipeKind = "require-companion" // the path or glob that must change too
	RequireFresh     RecipeKind = "require-fresh"     // the existing task that generates files
	ForbidCommand    RecipeKind = "forbid-command"    // the first words of the command
	ForbidPath       RecipeKind = "forbid-path"       // the path or glob that the agent must not edit
	AfterEdit        RecipeKind = "after-edit"        // the existing task to run after an edit
)

// Recipe is a typed check. Its fields are data: none is ever run as written.
type Recipe struct {
	Kind  RecipeKind `json:"kind"`
	Value string     `json:"value"`
	// Instead is what to use in place of a forbidden thing.
	Instead string `json:"instead,omitempty"`
	// Name is the name of a new task.
	Name string `json:"name,omitempty"`
	// Paths are globs that limit the check to some files.
	Paths []string `json:"paths,omitempty"`
	// Except lists the paths, or for a forbidden command the commands, that stay allowed. A replay adds to it.
	Except []string `json:"except,omitempty"`
	// Branch ties a guard to one branch.
	Branch string `json:"branch,omitempty"`
	// Succeeded is true if the session's record shows the command succeeding. Code sets it, never a model.
	Succeeded bool `json:"succeeded,omitzero"`
	// Typed is true if the record shows the person writing the command. Code sets it too.
	Typed bool `json:"typed,omitzero"`
}

// Target is where the recipe's check lives; it is empty for an unknown kind.
func (r Recipe) Target() Target {
	switch r.Kind {
	case ForbidImport, ForbidCall, EnableRule:
		return Linter
	case AddTask:
		return Task
	case RunTask, ForbidPattern, RequireCompanion, RequireFresh:
		return CI
	case ForbidCommand, ForbidPath, AfterEdit:
		return Guard
	}
	return ""
}

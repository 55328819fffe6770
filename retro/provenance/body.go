package provenance

import (
	"fmt"
	"net/url"
	"strings"
	"text/template"
	"time"

	"harness/retro"
	"harness/templates"
)

// maxCited keeps a much-repeated lesson from burying the rest of the pull request.
const maxCited = 5

// Body returns a pull request's text, inside the repository's own template where it has one, and then its marker.
func Body(marker Marker, repoTemplate string) (string, error) {
	form := parseForm(repoTemplate)
	sections := template.New("pull request")
	_, err := sections.Funcs(template.FuncMap{
		"h":      func() string { return strings.Repeat("#", form.sectionLevel()) },
		"text":   Inline,
		"code":   Code,
		"origin": origin,
		"cited":  func(l retro.Lesson) []retro.Evidence { return l.Evidence[:min(len(l.Evidence), maxCited)] },
		"cite":   cite,
		"each":   func(name string, entries []Entry) (string, error) { return forEach(sections.Lookup(name), entries) },
	}).Parse(templates.PullRequest)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if err := sections.Execute(&text, marker.Entries); err != nil {
		return "", fmt.Errorf("write the pull request: %w", err)
	}
	comment, err := marker.Comment()
	return form.fill(text.String()) + "\n\n" + comment + "\n", err
}

// forEach lists what a template says of each entry, and says once what several have in common.
func forEach(part *template.Template, entries []Entry) (string, error) {
	var texts []string
	ids := map[string][]string{}
	for _, entry := range entries {
		var text strings.Builder
		if err := part.Execute(&text, entry); err != nil {
			return "", err
		}
		if ids[text.String()] == nil {
			texts = append(texts, text.String())
		}
		ids[text.String()] = append(ids[text.String()], Code(entry.Lesson.ID))
	}
	if len(texts) == 1 {
		return texts[0], nil
	}
	for i, text := range texts {
		texts[i] = "- " + strings.Join(ids[text], ", ") + ": " + strings.ReplaceAll(text, "\n", "\n  ")
	}
	return strings.Join(texts, "\n"), nil
}

// WithoutMarker returns a body as a person sees it.
func WithoutMarker(body string) string {
	text, _, _ := strings.Cut(body, "\n"+markerOpen)
	return strings.TrimSpace(text)
}

func cite(evidence retro.Evidence) string {
	parts := []string{strings.TrimSpace(Inline(evidence.Host) + " session " + Code(evidence.Session))}
	switch link, err := url.Parse(evidence.Link); {
	case err == nil && strings.HasPrefix(link.Scheme, "http"):
		parts[0] = "[review comment](<" + strings.NewReplacer("<", "%3C", ">", "%3E").Replace(link.String()) + ">)"
	case evidence.Source == retro.FromLedger:
		parts[0] = "`harness corrections add`"
	case evidence.Source == retro.FromAudit:
		parts[0] = "`harness audit`"
	case evidence.Turn > 0:
		parts = append(parts, fmt.Sprintf("turn %d", evidence.Turn))
	}
	if !evidence.Time.IsZero() {
		parts = append(parts, evidence.Time.UTC().Format(time.DateOnly))
	}
	citation := strings.Join(parts, ", ")
	if evidence.Quote != "" {
		citation += ": “" + Inline(retro.Clip(evidence.Quote, 300)) + "”"
	}
	return citation
}

// String returns the verdict as a reviewer reads it.
func (v Verdict) String() string {
	if v.Decision == "" {
		return "No model audited this change; the mechanical checks passed."
	}
	text := string(v.Decision)
	if len(v.Reasons) > 0 {
		text += " (" + strings.Join(v.Reasons, ", ") + ")"
	}
	if v.Auditor != "" {
		text += ", by " + v.Auditor
	}
	if v.Auditor == Mechanical {
		text += " and no model"
	}
	text = Inline(text) + ", on diff " + Code(v.Diff[:min(len(v.Diff), 12)])
	if v.Decision == Revise {
		text += ". That was the first draft; this is it changed as the auditor asked."
	}
	return text
}

package provenance

import (
	"fmt"
	"net/url"
	"slices"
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
	sections, err := template.New("pull request").Funcs(template.FuncMap{
		"h":       func() string { return strings.Repeat("#", form.sectionLevel()) },
		"text":    Inline,
		"code":    Code,
		"origin":  origin,
		"cited":   func(l retro.Lesson) []retro.Evidence { return l.Evidence[:min(len(l.Evidence), maxCited)] },
		"cite":    cite,
		"verdict": Verdict.String,
		"audited": func(entries []Entry) bool {
			return slices.ContainsFunc(entries, func(e Entry) bool { return e.Verdict.Decision != "" })
		},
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

// WithoutMarker returns a body as a person sees it.
func WithoutMarker(body string) string {
	text, _, _ := strings.Cut(body, "\n"+markerOpen)
	return strings.TrimSpace(text)
}

func cite(evidence retro.Evidence) string {
	parts := []string{strings.TrimSpace(Inline(evidence.Host) + " session " + Code(evidence.Session))}
	if link, err := url.Parse(evidence.Link); err == nil && strings.HasPrefix(link.Scheme, "http") {
		parts[0] = "[review comment](<" + strings.NewReplacer("<", "%3C", ">", "%3E").Replace(link.String()) + ">)"
	} else if evidence.Source == retro.FromLedger {
		parts[0] = "`harness corrections add`"
	} else if evidence.Turn > 0 {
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
	text := string(v.Decision)
	switch v.Decision {
	case "":
		return "no model audited this change"
	case Revise:
		text = "revise; reworded as the auditor asked, and not audited again"
	}
	if len(v.Reasons) > 0 {
		text += " (" + strings.Join(v.Reasons, ", ") + ")"
	}
	if v.Auditor != "" {
		text += ", by " + v.Auditor
	}
	if v.Auditor == Mechanical {
		text += " and no model"
	}
	return Inline(text) + ", on diff " + Code(v.Diff[:min(len(v.Diff), 12)])
}

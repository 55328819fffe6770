package mine

import "testing"

func TestQuoteMayRetypeFullWidthMarks(t *testing.T) {
	const said = "别用 yarn，以后都用 bun"
	if !HoldsQuote(said, "别用 yarn, 以后都用 bun") || HoldsQuote(said, "别用 bun, 以后都用 yarn") {
		t.Error("only the spacing of a mark may differ")
	}
}

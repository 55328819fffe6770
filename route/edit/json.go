package edit

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"
)

type jsonSyntax struct{}

func (jsonSyntax) decode(src []byte) (data any, err error) {
	standard, err := hujson.Standardize(append(slices.Clone(src), '\n'))
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(standard, &data)
	return data, err
}

func (jsonSyntax) splices(src []byte, c change) ([]splice, error) {
	root, err := hujson.Parse(src)
	if err != nil {
		return nil, err
	}
	key := func(key string) string { return doubleQuote(key) + ": " }
	style := brackets{src: src, marker: "//", key: key, quote: doubleQuote, unit: indentUnit(src, "//")}
	return style.splices(jsonNode(root), c), nil
}

func jsonNode(value hujson.Value) *node {
	n := &node{entry: value.StartOffset, start: value.StartOffset, end: value.EndOffset}
	switch v := value.Value.(type) {
	case *hujson.Array:
		n.kind = list
		for _, element := range v.Elements {
			n.add(jsonNode(element))
		}
	case *hujson.Object:
		n.kind = mapping
		for _, member := range v.Members {
			item := jsonNode(member.Value)
			item.key, item.entry = member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset
			n.add(item)
		}
	}
	return n
}

package templates

import _ "embed"

// The instructions for the models, and the JSON schemas of their answers. Each prompt starts with "[harness]", by
// which a saved session is known as harness's own call.
var (
	//go:embed miner.md
	Miner string
	//go:embed miner.schema.json
	MinerSchema string
	//go:embed auditor.md
	Auditor string
	//go:embed auditor.schema.json
	AuditorSchema string
)

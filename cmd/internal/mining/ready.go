package mining

import (
	"harness/cmd/internal/config"
	"harness/retro/session"
)

// Ready returns the miner that would read a host's sessions, or why none can. It calls no model.
func Ready(hostName string, personal config.Personal) (miner string, err error) {
	client, err := NewClient(session.Ref{Host: hostName}, Options{Personal: personal})
	if client == nil {
		return Embedded, err
	}
	return client.Name(), nil
}

package mining

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"harness/cmd/internal/config"
	"harness/retro/host"
	"harness/retro/host/registry"
	"harness/retro/model"
	"harness/retro/session"
)

// Miners lists the names that --miner takes.
func Miners() []string {
	names := []string{Auto, Embedded}
	for _, h := range registry.All() {
		if _, ok := h.(host.Headless); ok {
			names = append(names, h.Profile().Name)
		}
	}
	return append(names, API)
}

// unavailable is a reason to do without a model, as against a mistake in the settings.
type unavailable struct {
	error
	// lasting is true if trying again later will not help.
	lasting bool
}

// maxFailures keeps a backlog from waiting out a time-out on each of hundreds of sessions.
const maxFailures = 3

// NewClient returns the model that may read the session, or nil for the embedded miner.
func NewClient(ref session.Ref, options Options) (*model.Client, error) {
	name := options.miner()
	if !slices.Contains(Miners(), name) {
		return nil, fmt.Errorf("unknown miner %q; use one of %s", name, strings.Join(Miners(), ", "))
	}
	if name == Embedded {
		return nil, nil
	}
	backend, err := newBackend(name, ref, options)
	if err != nil {
		return nil, err
	}
	if options.Failures >= maxFailures {
		return nil, unavailable{error: fmt.Errorf("%s failed for %d sessions in a row", backend.Name(), maxFailures)}
	}
	limits := options.Personal.Model
	return &model.Client{
		Backend: backend, Ledger: options.State.Ledger(), Timeout: limits.Timeout,
		Background: options.Background, DailyCalls: limits.DailyCalls, Chosen: name != Auto,
	}, nil
}

// Ready returns the miner that would read a host's sessions, or why none can. It calls no model.
func Ready(hostName string, personal config.Personal) (miner string, err error) {
	client, err := NewClient(session.Ref{Host: hostName}, Options{Personal: personal})
	if client == nil {
		return Embedded, err
	}
	return client.Name(), nil
}

func newBackend(name string, ref session.Ref, options Options) (model.Backend, error) {
	if name == API {
		backend, err := model.API(model.Endpoint(options.Personal.API))
		if err != nil {
			return nil, fmt.Errorf("the api miner: %w\nSet it in the personal settings; docs/miners.md has an example", err)
		}
		return backend, nil
	}
	provider := ""
	if name == Auto || name == ref.Host {
		name, provider = ref.Host, ref.Provider
	}
	h, _ := registry.ByName(name)
	headless, ok := h.(host.Headless)
	if !ok {
		return nil, unavailable{errors.New("its agent has no headless mode, and no --miner was chosen"), true}
	}
	backend, err := model.Agent(headless, provider)
	if err != nil {
		return nil, unavailable{error: err}
	}
	return backend, nil
}

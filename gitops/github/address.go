package github

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/ssh"
)

// ErrNotGitHub means that a remote is on no known GitHub server.
var ErrNotGitHub = errors.New("the remote is not on GitHub; for GitHub Enterprise Server, run `gh auth login --hostname HOST` or set GH_HOST")

// Name names a repository.
type Name struct{ Owner, Repo string }

func (n Name) String() string { return n.Owner + "/" + n.Repo }

// Is compares as GitHub does, without regard to case.
func (n Name) Is(other Name) bool { return strings.EqualFold(n.String(), other.String()) }

// Server is one GitHub installation.
type Server struct {
	// Host is the name under which gh keeps the server's token.
	Host string
	// Origin serves git over HTTP(S), such as https://github.com.
	Origin string
	// API is the root of the REST API, with a final slash.
	API string
}

// Address is a repository on a server.
type Address struct {
	Server Server
	Name   Name
}

// Identify returns the first of a remote's URLs that is on GitHub. apiURL is
// the user's own setting, or "". A host counts as GitHub only when it is
// github.com or under ghe.com, or when the user has named it, because its
// token will be sent there.
func Identify(apiURL string, remoteURLs ...string) (Address, error) {
	override, err := parseOverride(apiURL)
	if err != nil {
		return Address{}, err
	}
	for _, raw := range remoteURLs {
		remote, name, ok := parseRemote(raw)
		if !ok {
			continue
		}
		server, ok := serverFor(remote, override)
		if !ok && remote.Scheme == "ssh" { // The host may be an alias from ~/.ssh/config.
			server, ok = serverFor(ssh.NewTranslator().Translate(remote), override)
		}
		if ok {
			return Address{server, name}, nil
		}
	}
	return Address{}, ErrNotGitHub
}

// parseRemote understands http, https, ssh and git URLs, and the form user@host:path.
func parseRemote(raw string) (*url.URL, Name, bool) {
	if host, path, ok := strings.Cut(raw, ":"); ok && !strings.Contains(raw, "://") {
		raw = "ssh://" + host + "/" + path
	}
	remote, err := url.Parse(raw)
	if err != nil || remote.Host == "" || strings.HasPrefix(remote.Host, "-") {
		return nil, Name{}, false
	}
	if strings.Contains(remote.Scheme, "ssh") {
		remote.Scheme = "ssh"
	}
	owner, repo, _ := strings.Cut(strings.TrimSuffix(strings.Trim(remote.Path, "/"), ".git"), "/")
	return remote, Name{owner, repo}, plainName(owner) && plainName(repo)
}

func plainName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._-"
	return strings.Trim(name, ".") != "" && strings.Trim(strings.ToLower(name), allowed) == ""
}

func parseOverride(apiURL string) (Server, error) {
	if apiURL == "" {
		return Server{}, nil
	}
	api, err := url.Parse(apiURL)
	if err != nil || api.Host == "" || api.User != nil || api.Scheme != "https" && (api.Scheme != "http" || !isLoopback(api.Host)) {
		return Server{}, errors.New("github.api_url must look like https://HOST/api/v3; plain http is for loopback only")
	}
	host := auth.NormalizeHostname(api.Host)
	if strings.Trim(api.Path, "/") == "" {
		host = strings.TrimPrefix(host, "api.")
	}
	return Server{Host: host, Origin: api.Scheme + "://" + host, API: strings.TrimRight(apiURL, "/") + "/"}, nil
}

func serverFor(remote *url.URL, override Server) (Server, bool) {
	name := auth.NormalizeHostname(remote.Hostname())
	isRemote := func(host string) bool { return strings.EqualFold(hostname(host), name) }
	if isRemote(override.Host) {
		return override, true
	}
	server := Server{Host: name, Origin: "https://" + name, API: "https://api." + name + "/"}
	if auth.IsEnterprise(name) {
		known := auth.KnownHosts()
		at := slices.IndexFunc(known, isRemote)
		if at < 0 {
			return Server{}, false
		}
		host := strings.ToLower(known[at])
		if remote.Scheme == "https" && remote.Port() != "" && remote.Port() != "443" {
			host = name + ":" + remote.Port()
		}
		server = Server{Host: host, Origin: "https://" + host, API: fmt.Sprintf("https://%s/api/v3/", host)}
	}
	// One setting serves all of a person's clones, so it must not capture those on other servers.
	if override.API != "" && (isLoopback(override.Host) || isRemote(os.Getenv("GH_HOST"))) {
		return override, true
	}
	return server, true
}

func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

func isLoopback(host string) bool {
	return hostname(host) == "localhost" || net.ParseIP(hostname(host)).IsLoopback()
}

// ErrNoToken means that the user has not signed in to a server.
var ErrNoToken = errors.New("no GitHub token")

// Token finds the server's token as gh does: in the environment, gh's settings, then its keyring.
func (s Server) Token() (string, error) {
	if token, _ := auth.TokenForHost(s.Host); strings.TrimSpace(token) != "" {
		return strings.TrimSpace(token), nil
	}
	variable := "GH_TOKEN"
	if auth.IsEnterprise(s.Host) {
		variable = "GH_ENTERPRISE_TOKEN"
	}
	return "", fmt.Errorf("%w for %s; run `gh auth login --hostname %[2]s` or set %s", ErrNoToken, s.Host, variable)
}

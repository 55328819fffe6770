package githubtest

import (
	"cmp"
	"net/http"
	"strings"
)

// Fault makes matching requests fail.
type Fault struct {
	// Method and Path narrow it down; Path is any part of the request's path, such as /pulls or git-receive-pack.
	Method, Path string
	// Skip lets that many matching requests pass first. Times is how many then fail: once for 0, always for -1.
	Skip, Times int

	// Status, Message and Header are the reply, such as 429 with Retry-After. Status is 502 unless set.
	Status  int
	Message string
	Header  map[string]string
	// Hang sends nothing until the client gives up. Drop closes the connection.
	Hang, Drop bool
	// AfterSuccess carries the request out first, so that only its reply is lost.
	AfterSuccess bool
}

// Inject adds a fault.
func (s *Server) Inject(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fault.Times = cmp.Or(fault.Times, 1)
	s.faults = append(s.faults, &fault)
}

// Heal removes all faults.
func (s *Server) Heal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
}

func (s *Server) faultFor(request Request) (Fault, bool) {
	for _, fault := range s.faults {
		if fault.Times == 0 || cmp.Or(fault.Method, request.Method) != request.Method || !strings.Contains(request.Path, fault.Path) {
			continue
		}
		if fault.Skip > 0 {
			fault.Skip--
			continue
		}
		fault.Times--
		return *fault, true
	}
	return Fault{}, false
}

func (f Fault) reply() reply {
	status := cmp.Or(f.Status, http.StatusBadGateway)
	answer := refuse(status, cmp.Or(f.Message, http.StatusText(status)))
	answer.header = f.Header
	return answer
}

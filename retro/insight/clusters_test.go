package insight

import (
	"math/rand/v2"
	"testing"

	"harness/retro/session"
)

func TestClustersHoldEachRequestThatIsAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var all []moment
	for range 2000 {
		request := make(Terms, 1+random.IntN(12))
		for i := range request {
			request[i] = Term(random.IntN(1 + random.IntN(20)))
		}
		all = append(all, moment{Episode: &Episode{Request: request.sorted(), Calls: 1, Via: session.Typed}})
	}
	clusters := clusterRequests(all)
	placed := 0
	for i, c := range clusters {
		first := c.members[0].Request
		for _, m := range c.members {
			if placed++; first.likeness(m.Request) < alike {
				t.Fatalf("%v is in the cluster of %v", m.Request, first)
			}
		}
		for _, earlier := range clusters[:i] {
			if other := earlier.members[0].Request; first.likeness(other) >= alike {
				t.Fatalf("%v opens a cluster beside that of %v", first, other)
			}
		}
	}
	if placed != len(all) {
		t.Errorf("%d of %d requests are placed", placed, len(all))
	}
}

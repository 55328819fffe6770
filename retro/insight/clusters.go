package insight

import (
	"cmp"
	"slices"

	"harness/retro/session"
)

// alike is the least likeness of two requests in a cluster.
const alike = 0.6

// cluster is requests that are worded alike.
type cluster struct{ members []moment }

// clusterRequests puts each request with the first of the cluster that it is most like; of two such, the larger.
func clusterRequests(all []moment) []*cluster {
	requests := typedRequests(all)
	uses := map[Term]int{}
	for _, m := range requests {
		for _, term := range m.Request {
			uses[term]++
		}
	}
	var clusters []*cluster
	holders := map[Term][]*cluster{}
	for _, m := range requests {
		var nearest *cluster
		best, rarest := alike, m.Request.rarest(uses)
		for _, term := range rarest {
			for _, c := range holders[term] {
				likeness := c.members[0].Request.likeness(m.Request)
				if likeness > best || likeness == best && (nearest == nil || len(c.members) > len(nearest.members)) {
					nearest, best = c, likeness
				}
			}
		}
		if nearest == nil {
			nearest = &cluster{}
			clusters = append(clusters, nearest)
			for _, term := range rarest {
				holders[term] = append(holders[term], nearest)
			}
		}
		nearest.members = append(nearest.members, m)
	}
	return clusters
}

// rarest returns so many of the least used terms that two sets which are alike have one of them in common. Few other
// sets do, which spares comparing each request with every cluster.
func (t Terms) rarest(uses map[Term]int) []Term {
	byUse := slices.SortedStableFunc(slices.Values(t), func(a, b Term) int { return cmp.Compare(uses[a], uses[b]) })
	return byUse[:min(len(t), len(t)-int(alike*float64(len(t)))+1)]
}

// typedRequests returns the moments at which a person asked for work with no skill. A program sends a scripted request
// already.
func typedRequests(all []moment) []moment {
	var requests []moment
	for i, m := range all {
		answersSkill := m.Length < longRequest && i > 0 && all[i-1].session == m.session && all[i-1].skill() != "" && all[i-1].Edits+len(all[i-1].Steps) == 0
		if len(m.Request) > 0 && m.Calls > 0 && m.skill() == "" && !answersSkill && m.Via == session.Typed {
			requests = append(requests, m)
		}
	}
	return requests
}

// most reports whether something holds for two thirds of the cluster.
func (c *cluster) most(holds func(moment) bool) bool {
	return 3*count(c.members, holds) >= 2*len(c.members)
}

// core is the terms that most of the requests have.
func (c *cluster) core() Terms {
	return slices.DeleteFunc(slices.Clone(c.members[0].Request), func(term Term) bool {
		return !c.most(func(m moment) bool { return m.Request.has(term) })
	})
}

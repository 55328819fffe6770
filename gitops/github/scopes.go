package github

import (
	"context"
	"strings"
)

// Scopes returns the scopes of a classic or OAuth token. Other tokens have none to list, and known is false.
func (c *Client) Scopes(ctx context.Context) (scopes []string, known bool, err error) {
	if c.app {
		return nil, false, nil
	}
	_, response, err := c.api.Users.Get(ctx, "")
	if err != nil {
		return nil, false, failure(err, "look up the token's scopes")
	}
	listed := response.Header.Values("X-OAuth-Scopes")
	return strings.Fields(strings.ReplaceAll(strings.Join(listed, " "), ",", " ")), len(listed) > 0, nil
}

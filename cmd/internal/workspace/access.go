package workspace

import (
	"context"
	"strings"
)

// CanWrite reports whether a person may push to the repository. It asks GitHub once for each. Someone who cannot
// push may not ask about others, and gets github.ErrForbidden.
func (h *Hub) CanWrite(ctx context.Context, login string) (bool, error) {
	if login == "" { // a deleted account
		return false, nil
	} else if strings.EqualFold(login, h.Login) {
		return h.Repo.CanPush, nil
	} else if writer, asked := h.writers[login]; asked {
		return writer, nil
	}
	permission, err := h.Permission(ctx, h.Repo.Name, login)
	if err != nil {
		return false, err
	}
	h.writers[login] = permission.CanWrite()
	return permission.CanWrite(), nil
}

// ListWriters spares CanWrite a call for each person who can write. A list may be cut short or refused, so the
// others are still asked about one by one.
func (h *Hub) ListWriters(ctx context.Context) {
	logins, _ := h.Writers(ctx, h.Repo.Name)
	for _, login := range logins {
		h.writers[login] = true
	}
}

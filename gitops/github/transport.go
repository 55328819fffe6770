package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAttempts = 4
	// maxWait bounds one request's pauses for rate limits. It allows the minute that GitHub asks for.
	maxWait = 90 * time.Second
)

// transport signs requests and repeats those that are safe to repeat.
type transport struct {
	token   string
	options Options
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		reply, body, err := t.try(request, attempt)
		pause, limited := rateLimit(reply, body)
		switch {
		case limited: // Nothing was done, so even a POST may be repeated.
			if waited += pause; waited > maxWait || attempt == maxAttempts {
				return nil, &RateLimitError{time.Now().Add(pause)}
			}
			if t.options.Waiting != nil {
				t.options.Waiting(pause)
			}
		case err == nil && reply.StatusCode < 500, request.Method == http.MethodPost, attempt == maxAttempts:
			if err != nil {
				err = fmt.Errorf("%w: %w", err, ErrUnavailable)
			}
			return reply, err
		default:
			pause = t.options.Backoff << (attempt - 1)
		}
		if err := sleep(request.Context(), pause); err != nil {
			return nil, err
		}
	}
}

// try reads the whole reply, so that one which breaks off counts as a failed attempt.
func (t *transport) try(original *http.Request, attempt int) (_ *http.Response, body []byte, err error) {
	ctx, cancel := context.WithTimeoutCause(original.Context(), t.options.Timeout,
		fmt.Errorf("%s did not answer within %s", original.URL.Host, t.options.Timeout))
	defer cancel()
	if t.options.Slow != nil {
		awaited := fmt.Sprintf("%s to answer %s %s (attempt %d, up to %s)", original.URL.Host, original.Method, original.URL.Path, attempt, t.options.Timeout)
		defer time.AfterFunc(t.options.Timeout/6, func() { t.options.Slow(awaited) }).Stop()
	}
	request := original.Clone(ctx)
	request.Header.Set("Authorization", "Bearer "+t.token)
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	defer reply.Body.Close()
	if body, err = io.ReadAll(reply.Body); err != nil {
		return nil, nil, err
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return reply, body, nil
}

// rateLimit returns the pause that a reply asks for. A 403 may also be a plain refusal.
func rateLimit(reply *http.Response, body []byte) (time.Duration, bool) {
	if reply == nil || reply.StatusCode != http.StatusForbidden && reply.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(reply.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && reply.Header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), time.Second), true
	}
	return time.Minute, reply.StatusCode == http.StatusTooManyRequests || bytes.Contains(body, []byte("rate limit"))
}

// checkRedirect keeps the token on its server, and a write from turning into a read that seems to succeed.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch first := earlier[0]; {
	case next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host:
		return fmt.Errorf("refused a redirect to another server, %s", next.URL.Host)
	case next.Method != first.Method:
		return errors.New("the repository has moved; update the remote's URL")
	case len(earlier) > 5:
		return errors.New("too many redirects")
	}
	return nil
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

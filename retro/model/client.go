// Package model asks a language model for a typed answer, through an agent's own program or an API.
package model

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"harness/retro"
	"harness/retro/host"
	"harness/retro/ledger"
	"harness/retro/redact"
	"harness/retro/session"
)

// Backend is a way to reach a model.
type Backend interface {
	// Name is the miner's name.
	Name() string
	call(ctx context.Context, prompt, schema string) (host.Completion, error)
	// identity tells apart the models that one backend can reach.
	identity() string
}

// Client makes the calls of one retro, one at a time.
type Client struct {
	Backend
	// Ledger holds the cached answers and the count of background calls.
	Ledger  ledger.Ledger
	Timeout time.Duration
	// Background calls are limited to DailyCalls in 24 hours.
	Background bool
	DailyCalls int
	// Chosen is true if the person chose this model, which may then see what other agents' sessions said.
	Chosen bool
	// Cost is that of all calls so far.
	Cost Cost
}

// Cost is what a client has spent.
type Cost struct {
	Calls int `json:"calls"`
	// Cached counts the answers that needed no call.
	Cached int            `json:"cached"`
	Tokens session.Tokens `json:"tokens"`
}

// Add adds another cost to c.
func (c *Cost) Add(other Cost) {
	c.Calls += other.Calls
	c.Cached += other.Cached
	c.Tokens.Add(other.Tokens)
}

func (c Cost) String() string {
	text := fmt.Sprintf("%s, %d tokens in, %d out", retro.Count(c.Calls, "model call"), c.Tokens.Total()-c.Tokens.Output, c.Tokens.Output)
	if c.Cached > 0 {
		text += ", " + retro.Count(c.Cached, "cached answer")
	}
	return text
}

// Ask returns the model's redacted answer to a prompt, from the cache if it was asked before. A malformed answer
// gets one more try.
func Ask[T Answer](ctx context.Context, c *Client, prompt, schema string) (T, error) {
	if answer, err := Decode[T](c.cached(prompt)); err == nil {
		c.Cost.Cached++
		return answer, nil
	}
	var answer T
	var malformed error
	asked := prompt
	for range 2 {
		text, err := c.send(ctx, asked, schema)
		if err != nil {
			return answer, err
		}
		if answer, malformed = Decode[T]([]byte(text)); malformed == nil {
			return remember(c, prompt, answer)
		}
		asked = fmt.Sprintf("%s\nYour last answer could not be used (%v). Reply with the JSON object alone.\n", prompt, malformed)
	}
	return answer, fmt.Errorf("%s gave a malformed answer twice: %s", c.Name(), c.summary(malformed))
}

// Redact returns an answer as JSON, with each string redacted by itself, so that quotes and escapes hide nothing.
func Redact(answer Answer) ([]byte, error) {
	redacted, err := json.Marshal(answer, json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, text string) error {
		return encoder.WriteToken(jsontext.String(redact.Text(text)))
	})))
	if err != nil {
		return nil, fmt.Errorf("redact the answer: %w", err)
	}
	return redacted, nil
}

// remember redacts an answer, and caches the result.
func remember[T Answer](c *Client, prompt string, answer T) (T, error) {
	redacted, err := Redact(answer)
	if err != nil {
		return answer, err
	}
	// An answer that was paid for is used even where the state cannot be written, as in a sandbox.
	_ = c.store(prompt, redacted)
	return Decode[T](redacted)
}

func (c *Client) send(ctx context.Context, prompt, schema string) (string, error) {
	if c.Background {
		if err := c.countCall(time.Now()); err != nil {
			return "", err
		}
	}
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	reply, err := c.call(limited, prompt, schema)
	c.Cost.Calls++
	c.Cost.Tokens.Add(reply.Tokens)
	switch {
	case err == nil:
		return reply.Text, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("%s gave no answer in %s (model.timeout)", c.Name(), c.Timeout)
	}
	return "", fmt.Errorf("%s failed: %s", c.Name(), c.summary(err))
}

// summary makes an error fit for a log, since a server or program may echo a key.
func (c *Client) summary(err error) string { return retro.Clip(redact.Text(err.Error()), 300) }

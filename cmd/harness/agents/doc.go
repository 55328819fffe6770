// Package agents tests and measures the harness executable as coding agents run it.
package agents

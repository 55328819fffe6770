package retro

import (
	"strconv"
	"testing"
)

func TestOnAllCoresKeepsTheOrderAndGoesOnPastAFailure(t *testing.T) {
	words := make([]string, 1000)
	for i := range words {
		if i%7 != 0 {
			words[i] = strconv.Itoa(i)
		}
	}
	numbers, failures := OnAllCores(words, strconv.Atoi)
	for i := range words {
		if failed := failures[i] != nil; failed != (i%7 == 0) || !failed && numbers[i] != i {
			t.Errorf("item %d gave %d, %v", i, numbers[i], failures[i])
		}
	}
}

package main

import (
	"slices"
	"strings"
	"testing"
)

func TestParseNumbers(t *testing.T) {
	for answer, want := range map[string][]int{
		"": nil, " , ": nil, "2": {2}, "1,3-4": {1, 3, 4}, "4 1": {1, 4}, " 1 ,  3 - 4, ": {1, 3, 4},
		"2,2,1-2": {1, 2}, "a": {1, 2, 3, 4}, "ALL": {1, 2, 3, 4},
	} {
		if got, err := parseNumbers(answer, 4); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v; want %v", answer, got, err, want)
		}
	}
	for answer, want := range map[string]string{
		"0": "not on the list", "1,5": "not on the list", "1-9999999999": "not on the list",
		"y": "neither", "3-2": "neither", "-1": "neither", "1-": "neither", "1-2-3": "neither", "a,1": "neither",
	} {
		if got, err := parseNumbers(answer, 4); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want an error with %q", answer, got, err, want)
		}
	}
}

func FuzzParseNumbers(f *testing.F) {
	for _, seed := range []string{"1,3-4", "a", "9-1", " 2 - 3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		numbers, _ := parseNumbers(answer, 5)
		for i, number := range numbers {
			if number < 1 || number > 5 || i > 0 && number <= numbers[i-1] {
				t.Fatalf("%q gave %v", answer, numbers)
			}
		}
	})
}

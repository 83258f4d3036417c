package awake

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

var errLate = errors.New("late")

func TestALimitEndsOnTimeWithItsCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		ctx, cancel := WithTimeout(t.Context(), time.Minute, errLate)
		defer cancel()
		<-ctx.Done()
		if took, cause := time.Since(began), context.Cause(ctx); took != time.Minute || !errors.Is(cause, errLate) {
			t.Errorf("it ended after %s with %v", took, cause)
		}
	})
}

func TestACancelledLimitIsNeverLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := WithTimeout(t.Context(), time.Minute, errLate)
		time.Sleep(59 * time.Second)
		cancel()
		time.Sleep(time.Hour)
		if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
			t.Errorf("it ended with %v", cause)
		}
	})
}

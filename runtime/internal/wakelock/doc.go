// Package wakelock keeps the machine from falling asleep when it is left alone. The system
// lets go of a lock when this process ends, however it does.
package wakelock

package contract

func init() {
	register("openai", Profile{Runner: "openai"})
	register("openai-responses", Profile{Runner: "openai", Options: []byte(`{"api":"responses"}`)})
}

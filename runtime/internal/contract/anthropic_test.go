package contract

func init() { register("anthropic", Profile{Runner: "anthropic"}) }

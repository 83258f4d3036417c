// The parts of package api's JSON that the page reads. A Go test holds each
// property to a field of the type of the same name there.

/**
 * @typedef {object} Org
 * @property {string} id
 * @property {string} name
 * @property {string} file
 * @property {Service} [service]
 *
 * @typedef {object} Status
 * @property {string} org
 * @property {string} run
 * @property {string} state
 * @property {string} reason
 * @property {string} [hint]
 * @property {boolean} [stopping]
 * @property {string} [deadline]
 * @property {boolean} [held]
 * @property {string} goal
 * @property {boolean} scripted
 * @property {number} seq
 * @property {string} started
 * @property {string} updated
 * @property {string} workspace
 * @property {Spend} spend
 * @property {Budget} budget
 * @property {Spend} today
 * @property {Budget} daily_budget
 * @property {Pause[]} [pauses]
 * @property {boolean} [pressure]
 * @property {string} [memory_error]
 * @property {string} [notify_error]
 * @property {Role[]} roles
 * @property {Agent[]} [agents]
 * @property {Task[]} tasks
 * @property {Request[]} pending
 * @property {Letter[]} [mail]
 * @property {Result} [result]
 * @property {string} [url]
 * @property {Service} [service]
 *
 * @typedef {object} Service
 * @property {string} [next]
 * @property {string} [resume]
 * @property {string} [problem]
 * @property {string[]} [edited]
 * @property {Skip} [skipped]
 *
 * @typedef {object} Skip
 * @property {string} time
 * @property {string} reason
 *
 * @typedef {object} Summary
 * @property {string} run
 * @property {string} state
 * @property {string} goal
 * @property {string} started
 * @property {string} updated
 * @property {Spend} spend
 *
 * @typedef {object} Spend
 * @property {number} tokens
 * @property {number | null} usd
 * @property {number} input
 * @property {number} cache_read
 * @property {number} cache_write
 * @property {number} output
 * @property {boolean} [estimated]
 * @property {boolean} [subscription]
 *
 * @typedef {object} Budget
 * @property {number | null} tokens
 * @property {number | null} usd
 *
 * @typedef {object} Pause
 * @property {string} provider
 * @property {string} until
 * @property {string} reason
 *
 * @typedef {object} Role
 * @property {string} id
 * @property {string} [reports_to]
 * @property {string} state
 * @property {string} waiting_for
 * @property {string} [reason]
 * @property {string} [until]
 * @property {string} [task]
 * @property {number} queued
 * @property {string} provider
 * @property {string} [model]
 * @property {Spend} spend
 * @property {Budget} budget
 * @property {number} [memory]
 * @property {number} [place]
 *
 * @typedef {object} Agent
 * @property {string} id
 * @property {string} parent
 * @property {string} title
 * @property {string} state
 * @property {string} waiting_for
 * @property {string} [model]
 * @property {Spend} spend
 *
 * @typedef {object} Task
 * @property {string} id
 * @property {string} title
 * @property {string} assignee
 * @property {string} creator
 * @property {string} state
 * @property {string[]} [deps]
 * @property {boolean} [checking]
 * @property {string[]} [into]
 * @property {string} [until]
 *
 * @typedef {object} Request
 * @property {string} id
 * @property {string} kind
 * @property {string} role
 * @property {string} [tool]
 * @property {string} [name]
 * @property {string} text
 * @property {string[]} [always]
 *
 * @typedef {object} Decision
 * @property {boolean} [approve]
 * @property {boolean} [always]
 * @property {string} [reason]
 * @property {string} [answer]
 * @property {string} [run]
 *
 * @typedef {object} Letter
 * @property {string} id
 * @property {string} from
 * @property {string} [subject]
 * @property {string} text
 * @property {string} time
 *
 * @typedef {object} Result
 * @property {string} summary
 * @property {string} path
 * @property {string} branch
 * @property {string[]} files
 * @property {Kept[]} [kept]
 * @property {string} [problem]
 *
 * @typedef {object} Kept
 * @property {string} role
 * @property {string} [branch]
 * @property {string} [path]
 *
 * @typedef {object} Digest
 * @property {string} started
 * @property {number} end_ms
 * @property {Lane[]} lanes
 * @property {Span[]} paused
 * @property {SpendPoint[]} spend
 * @property {MemoryPoint[]} memory
 *
 * @typedef {object} Lane
 * @property {string} role
 * @property {Span[]} spans
 * @property {Time} time
 *
 * @typedef {object} Span
 * @property {number} from_ms
 * @property {number} to_ms
 * @property {string} state
 * @property {string} [waiting_for]
 * @property {string} [task]
 * @property {number} seq
 *
 * @typedef {object} Time
 * @property {number} working_ms
 * @property {Record<string, number>} waiting_ms
 *
 * @typedef {object} SpendPoint
 * @property {number} at_ms
 * @property {number} tokens
 * @property {number | null} usd
 *
 * @typedef {object} MemoryPoint
 * @property {number} at_ms
 * @property {number} bytes
 *
 * @typedef {object} Transcript
 * @property {Event[]} events
 * @property {number} before
 * @property {number} seq
 *
 * @typedef {object} Report
 * @property {TaskReport[]} tasks
 *
 * @typedef {object} TaskReport
 * @property {string} id
 * @property {string} [result]
 */

/** @typedef {{seq: number, time: string, type: string, role?: string} & Record<string, any>} Event docs/events.md has the fields of each type. */

export {};

import { type OptionRules, checkOptions, checkText, isRecord } from '../arguments.js'
import { Channel } from '../channel.js'
import type { Reply } from '../reply.js'
import { Snapshot } from '../snapshot.js'
import { unescapeSurrogates } from '../surrogates.js'
import { CALL_OPTIONS, Setting, type ToolCallOptions, stopMember } from './options.js'
import { recoverTurn } from './recover.js'
import { type Turn, readTurn } from './results.js'

/** The text that has been released so far. What may yet be markup is held back. */
export interface Released {
  content: string
  reasoning: string
  /** What the last piece added. */
  delta: {
    content: string
    reasoning: string
    /** A lone closing marker showed the content so far to be reasoning. This delta replaces all before it. */
    startsOver: boolean
  }
}

type EndOptions = Pick<ToolCallOptions, 'stop'>

export interface ToolCallStream {
  /** Takes the next piece of text, or an event of an OpenAI Chat, OpenAI Responses or Anthropic stream. */
  push(chunk: string | object): Released
  /** Takes an event as its text: JSON, with or without `data:` in front. */
  pushEvent(text: string): Released
  /**
   * What `recoverToolCalls` gives on the whole text, and then the calls that the events held. Calls come
   * only here, since later text can show that one was a draft or an example.
   */
  end(options?: EndOptions): Turn
}

const END_OPTIONS: OptionRules<EndOptions> = { stop: CALL_OPTIONS.stop }

/** Follows a model's turn as it arrives, and releases its text as soon as that cannot be markup. */
export function createToolCallStream(options: ToolCallOptions): ToolCallStream {
  checkOptions(options, CALL_OPTIONS)
  const setting = new Setting(options)
  const channel = new Channel((core) => {
    const indices = setting.indicesIn(core)
    return core.call('', (exports) => exports.open_call_stream(...indices))
  })
  let [content, reasoning, hasEvents] = ['', '', false]

  function release(reply: Reply): Released {
    const delta = { content: reply.text(), reasoning: reply.text(), startsOver: reply.flag() }
    content = delta.startsOver ? delta.content : content + delta.content
    reasoning = delta.startsOver ? delta.reasoning : reasoning + delta.reasoning
    return { content, reasoning, delta }
  }

  function pushEvent(text: string): Released {
    checkText(text)
    const released = channel.send(unescapeSurrogates(text), true, release)
    hasEvents = true
    return released
  }

  /** Only the engine has the text and the calls that events held. */
  function endEvents(stop: string): Turn {
    channel.flush(release)
    const turn = channel.use((core, handle, disguise) =>
      readTurn(
        core.call(
          `{${stop.slice(1)}}`,
          (exports, length) => exports.end_call_stream(length, handle),
          disguise,
        ),
      ),
    )
    return setting.tools.refinedTurn(turn)
  }

  return {
    push(chunk) {
      if (isRecord(chunk)) return pushEvent(new Snapshot(chunk).json)
      checkText(chunk)
      return channel.push(chunk, release)
    },
    pushEvent,
    end(last = {}) {
      checkOptions(last, END_OPTIONS)
      const stop = stopMember(last.stop)
      const turn = hasEvents ? endEvents(stop) : recoverTurn(channel.text, setting, stop)
      channel.close()
      return turn
    },
  }
}

// A stream that passes through an editor, and goes on untouched if the editor fails.

export interface Editor<Item> {
  /** What goes out in place of `item`, or nothing to let it pass. */
  take(item: Item): Item[] | undefined
  /** Gives up what is being held back, as it came. It must not throw. */
  surrender(): Item[]
}

/** Not an async generator, which would cost several times as much for each of a reply's many chunks. */
export function relay<Item>(
  source: AsyncIterable<Item>,
  editor: Editor<Item>,
  onFailure: (error: unknown) => void,
): AsyncIterableIterator<Item> {
  type Step = IteratorResult<Item> | Promise<IteratorResult<Item>>
  const items = source[Symbol.asyncIterator]()
  let ready: Item[] = []
  let pull = (): Promise<IteratorResult<Item>> => items.next().then(edit, fail)

  function next(): Promise<IteratorResult<Item>> {
    return ready.length > 0 ? Promise.resolve({ done: false, value: ready.shift()! }) : pull()
  }

  function edit(step: IteratorResult<Item>): Step {
    if (step.done) return stopEditing([], () => Promise.resolve(step))
    try {
      const edited = editor.take(step.value)
      if (!edited) return step
      ready = edited
      return next()
    } catch (error) {
      onFailure(error)
      return stopEditing([step.value], () => items.next())
    }
  }

  function fail(error: unknown): Step {
    return stopEditing([], () => Promise.reject(error))
  }

  function stopEditing(unedited: Item[], rest: typeof pull): Step {
    ready = [...editor.surrender(), ...unedited]
    pull = rest
    return next()
  }

  return {
    next,
    return: async (value) => (await items.return?.(value)) ?? { done: true, value },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

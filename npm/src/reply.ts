/** Reads what `bindings-js/src/reply.rs` wrote: numbers in order, and strings cut from one text. */
export class Reply {
  readonly #numbers: Uint32Array
  readonly #text: string
  #nextNumber: number
  #nextUnit = 0

  constructor(numbers: Uint32Array, first: number, text: string) {
    this.#numbers = numbers
    this.#nextNumber = first
    this.#text = text
  }

  number(): number {
    return this.#numbers[this.#nextNumber++]!
  }

  flag(): boolean {
    return this.number() !== 0
  }

  text(): string {
    return this.#text.slice(this.#nextUnit, (this.#nextUnit += this.number()))
  }

  list<T>(read: (reply: Reply) => T): T[] {
    const items: T[] = []
    for (let left = this.number(); left > 0; left--) items.push(read(this))
    return items
  }
}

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

  optionalText(): string | undefined {
    return this.flag() ? this.text() : undefined
  }

  list<T>(read: (reply: Reply) => T): T[] {
    // oxlint-disable-next-line no-new-array -- growing from [] would set aside 17 slots for the usual one.
    const items = new Array<T>(this.number())
    for (let index = 0; index < items.length; index++) items[index] = read(this)
    return items
  }
}

import { helper } from "./helper";

type Callback = (a: number) => void;

export function plain(a: number): { b: string } {
  "use strict";
  return a > 1 && helper(a) ? { b: `}${a}{` } : { b: "//" };
}

export function overloaded(a: string): string;
export function overloaded(a: any): any { return /["'}]/.test(a) }

const concise = <T,>(a: T) => ({ a }), curried = (a: number) => (b: number) =>
  a +
  b

export default class {
  #count = 0;
  constructor(private readonly name: string) {}
  get count() { return this.#count }
  set count(n) { this.#count = n }
  static async *[Symbol.asyncIterator]() { yield 1 }
  #hidden() { this.#count++ }
  handle = () => this.#count++;
}

@sealed
export class Service {
  constructor(@inject() readonly db: Db) { db.open() }
  @logged find(id: string) { return this.db.rows.filter((row) => row.id === id) }
}

export const View = ({ to }) => <a title="it's" onClick={() => go(to)}>don't // go {to}</a>;

export function factory() {
  function inner() { return 1 }
  return { method() { return inner() }, callback: () => 2 };
}

export const table = { add: (a, b) => a + b, nested: { sub(a, b) { return a - b } } };

enum Colour { Red, Green }

namespace Space {
  export function inside() { return Colour.Red }
}

(function () {
  function wrapped() { return 3 }
  Old.prototype.method = function () { return wrapped() };
})();

app.get("/users", (request, response) => response.send([]));
app.get("/users", (request, response) => response.end());
function nothing() {}

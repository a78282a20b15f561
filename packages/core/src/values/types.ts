import type { z } from 'zod';

type Empty = Record<never, never>;
type Flat<T> = { [Key in keyof T]: T[Key] };

// A mapped list is expanded at once, without end for a type that contains itself, so only tuples are mapped.
type Lenient<T> = T extends readonly (infer Item)[]
  ? Item[] extends T
    ? readonly Lenient<Item>[]
    : { readonly [Index in keyof T]: Lenient<T[Index]> }
  : T extends Record<string, unknown>
    ? string extends keyof T
      ? { [Key in keyof T]: Lenient<T[Key]> }
      : Flat<
          { [Key in keyof T as CanBeEmpty<T[Key]> extends true ? Key : never]?: Lenient<T[Key]> } & {
            [Key in keyof T as CanBeEmpty<T[Key]> extends true ? never : Key]: Lenient<T[Key]>;
          }
        >
    : T;

type CanBeEmpty<T> = [T] extends [Record<string, unknown>]
  ? string extends keyof T
    ? false
    : Empty extends Lenient<T>
      ? true
      : false
  : false;

/** What a schema accepts as values. A map whose fields all have defaults may be left out. */
export type InputOf<Schema extends z.ZodType> = Lenient<z.input<Schema>>;

/** The values argument of a module's constructor: optional if no value is required. */
export type ValuesArgument<Schema extends z.ZodType> =
  Empty extends InputOf<Schema> ? [values?: InputOf<Schema>] : [values: InputOf<Schema>];

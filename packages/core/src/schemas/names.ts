import { z } from 'zod';

const label = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const subdomain = `${label}(\\.${label})*`;
const word = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
const wordRule = 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';

/** A name of one part, such as a Service's or a namespace's: at most 63 lower-case letters, digits and `-`. */
export function dnsLabel(): z.ZodString {
  return z
    .string()
    .max(63)
    .regex(new RegExp(`^${label}$`), 'must be lower-case letters, digits and "-", with a letter or digit at each end');
}

/** A DNS name such as `shop.example.com`, which is also what most objects may be called. At most 253 characters. */
export function dnsName(): z.ZodString {
  return z
    .string()
    .max(253)
    .regex(new RegExp(`^${subdomain}$`), 'must be a DNS name in lower case, such as shop.example.com');
}

function qualifiedKey(): z.ZodString {
  return z
    .string()
    .regex(/^([^/]{1,253}\/)?[^/]*$/, 'must have at most one "/", after a prefix of at most 253 characters')
    .regex(
      new RegExp(`^(${subdomain}/)?${word}$`),
      `must be ${wordRule}, after an optional prefix such as "example.com/"`,
    );
}

/** Labels, or a node selector, with Kubernetes' rules for keys and values. Default: none. */
export function labels(): z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodString>> {
  return z.record(qualifiedKey(), z.string().regex(new RegExp(`^(${word})?$`), `must be ${wordRule}`)).default({});
}

/** Annotations: keys as for labels, and any text. Default: none. */
export function annotations(): z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodString>> {
  return z.record(qualifiedKey(), z.string()).default({});
}

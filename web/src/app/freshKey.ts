/** An idempotency key. Plain HTTP has no crypto.randomUUID. */
export const freshKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

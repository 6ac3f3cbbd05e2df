/** A fault in what the user gave or asked for. Its message is shown as it is. */
export class InputError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

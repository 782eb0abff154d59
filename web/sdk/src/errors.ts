import { CloseCode, ErrorCode } from "./gen/matchd/v1/errors_pb.js";

/** The server turned down a call or a message. Branch on the code; the message is English. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** The server could not be reached, or hung up. With no code, it gave no reason. */
export class Disconnected extends Error {
  override readonly name = "Disconnected";

  constructor(
    message: string,
    readonly code = CloseCode.UNSPECIFIED,
  ) {
    super(message);
  }
}

/** What was awaited will not come, by the player's own doing: they left, cancelled or closed the client. */
export class Cancelled extends Error {
  override readonly name = "Cancelled";
}

/** The code of a refusal, or undefined for any other error. */
export const codeOf = (error: unknown): ErrorCode | undefined => (error instanceof Refusal ? error.code : undefined);

import type { DescService } from "@bufbuild/protobuf";
import { type Client, Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { Cancelled, Disconnected, Refusal } from "./errors.js";
import { ErrorSchema } from "./gen/matchd/v1/errors_pb.js";

/** Above the server's own limit on a call, so that its refusal comes first. */
const CALL_TIMEOUT_MS = 15_000;

export type Calls<Service extends DescService> = Client<Service>;

/** A token that may be replaced while calls are being made with it. */
export interface Bearer {
  token: string;
}

/** A service's typed calls, with no socket. The bearer is a player's token or the admin key. */
export function calls<Service extends DescService>(
  service: Service,
  url: string,
  bearer: string | Bearer = "",
): Calls<Service> {
  const transport = createConnectTransport({ baseUrl: url, useBinaryFormat: true, defaultTimeoutMs: CALL_TIMEOUT_MS });
  const held = typeof bearer === "string" ? { token: bearer } : bearer;
  return createClient(service, {
    ...transport,
    async unary(method, signal, timeoutMs, given, input) {
      const headers = new Headers(given);
      if (held.token) headers.set("Authorization", `Bearer ${held.token}`);
      try {
        const reply = await transport.unary(method, signal, timeoutMs, headers, input);
        held.token = reply.header.get("Renewed-Token") ?? held.token;
        return reply;
      } catch (error) {
        const failure = ConnectError.from(error);
        const [refusal] = failure.findDetails(ErrorSchema);
        if (refusal) throw new Refusal(refusal.code, refusal.message);
        if (failure.code === Code.Canceled) throw new Cancelled("the call was cancelled");
        throw new Disconnected(`${url} did not answer ${method.name}: ${failure.rawMessage}`);
      }
    },
  });
}

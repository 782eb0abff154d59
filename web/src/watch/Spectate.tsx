import { LiveRoom } from "../room/LiveRoom";
import type { ScreenProps } from "../routes";

export default function Spectate({ params: { id = "", key = "" } }: ScreenProps) {
  return <LiveRoom id={id} watchKey={key} />;
}

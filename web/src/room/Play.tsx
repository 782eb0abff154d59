import type { ScreenProps } from "../routes";
import { LiveRoom } from "./LiveRoom";

export default function Play({ params: { id = "" } }: ScreenProps) {
  return <LiveRoom id={id} />;
}

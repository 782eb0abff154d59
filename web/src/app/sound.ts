import { stored } from "./storage";

export const soundOn = stored("sound", true, (value) => typeof value === "boolean");

const NOTE_SECONDS = 0.11;
const SOUNDS = {
  hit: { wave: "sawtooth", hertz: [130] },
  guard: { wave: "triangle", hertz: [620] },
  call: { wave: "sine", hertz: [523, 659, 784, 1047] },
} as const;

let audio: AudioContext | undefined;

/** Browsers allow no sound until the page has been touched. */
export function playSound(name: keyof typeof SOUNDS): void {
  if (!soundOn.peek() || !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [index, frequency] of SOUNDS[name].hertz.entries()) {
    const at = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: SOUNDS[name].wave, frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.12, at).exponentialRampToValueAtTime(0.002, at + NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + NOTE_SECONDS);
  }
}

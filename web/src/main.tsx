import "./ui/base.css";
import "./ui/controls.css";
import { render } from "preact";
import { App } from "./app/App";
import { signIn } from "./app/session";

void signIn();
render(<App />, document.body);

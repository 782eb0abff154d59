import { useEffect, useErrorBoundary } from "preact/hooks";
import { type Route, routes, type ScreenProps } from "../routes";
import { CallBanner } from "../tournament/CallBanner";
import mark from "../ui/mark.svg";
import { Page } from "../ui/Page";
import { Empty, Failure, Loaded, Loading } from "../ui/States";
import { Toast } from "../ui/Toast";
import { useLoad } from "../ui/useLoad";
import "./app.css";
import { AttackBanner } from "./AttackBanner";
import { language } from "./language";
import { MatchBanner } from "./MatchBanner";
import { address, match } from "./router";
import { connected, session, signIn } from "./session";
import { storageFailed } from "./storage";
import { common } from "./strings";

export function App() {
  const url = address.value;
  const { client, error } = session.value;
  const [pattern = "", route] = Object.entries(routes).find(([path]) => match(path, url)) ?? [];
  useEffect(() => scrollTo(0, 0), [url.pathname]);

  return (
    <>
      {!route?.bare && (
        <header class="top">
          <a class="brand" href="/" aria-label={`matchd: ${common.home}`}>
            <img src={mark} alt="" /> matchd
          </a>
          <nav aria-label={common.menu}>
            <button class="quiet" onClick={() => (language.value = language.value === "en" ? "ko" : "en")}>
              {common.otherLanguage}
            </button>
            <a class="button quiet" href="/settings">
              {common.settings}
            </a>
          </nav>
        </header>
      )}
      <main class={route?.bare ? "bare" : undefined}>
        {client && !connected.value && (
          <p class="banner" role="status">
            {common.reconnecting}
          </p>
        )}
        {storageFailed.value && (
          <p class="banner" role="status">
            {common.storageFailed}
          </p>
        )}
        {client && !route?.bare && <MatchBanner client={client} />}
        {client && !route?.bare && <AttackBanner client={client} />}
        {client && !route?.bare && <CallBanner client={client} />}
        {error ? (
          <Failure error={error} retry={() => void signIn()} />
        ) : route ? (
          <Screen key={url.pathname} route={route} params={match(pattern, url) ?? {}} />
        ) : (
          <Page title={common.noPage}>
            <Empty>
              <a class="button" href="/">
                {common.home}
              </a>
            </Empty>
          </Page>
        )}
        <Toast />
      </main>
    </>
  );
}

function Screen({ route, params }: { route: Route } & ScreenProps) {
  const [crash] = useErrorBoundary() as [unknown, unknown];
  const screen = useLoad(route.load, [route]);
  // After an upgrade of the server, this page's files are gone.
  if (crash || screen.error) return <Failure error={crash ?? screen.error} retry={() => location.reload()} />;
  if (!session.value.client) return <Loading />;
  return <Loaded from={screen}>{({ default: Shown }) => <Shown params={params} />}</Loaded>;
}

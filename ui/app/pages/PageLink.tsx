import type { ComponentChildren } from "preact";
import type { PageView } from "../../api/generated";
import { Icon, isWebAddress, navigate, OutsideLink } from "../kit";
import { PrivateBadge } from "../review/Why";
import { leavesNoTrace, openWithoutTrace, useNoTrace } from "../search/noTrace";
import { startSearch } from "../search/request";

const readerPath = (url: string) => `/read?${new URLSearchParams({ url })}`;

export async function openPage(url: string) {
  if (leavesNoTrace()) await openWithoutTrace(url);
  if (isWebAddress(url)) location.assign(url);
  else navigate(readerPath(url));
}

/** The host stays as the browser would send it, so that a look-alike name shows as what it is. */
export function shortAddress(url: string): string {
  const [, host = "", path = ""] = /^[a-z]+:\/\/(?:[^/]*@)?(?:www\.)?([^/?#]*)([^?#]*)/.exec(url) ?? [];
  const steps = path.split("/").filter(Boolean).map(readable);
  return (host ? [host, ...steps] : steps.slice(-2)).join(" › ");
}

function readable(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

/** A web page opens in the browser, and a local document in the reader. */
export function PageLink({
  url,
  onOpen,
  children,
}: {
  url: string;
  onOpen?: () => unknown;
  children: ComponentChildren;
}) {
  const opened = useNoTrace() ? () => openWithoutTrace(url) : onOpen;
  return isWebAddress(url) ? (
    <OutsideLink url={url} onOpen={opened}>
      {children}
    </OutsideLink>
  ) : (
    <a href={readerPath(url)} onClick={opened}>
      {children}
    </a>
  );
}

export function PageTitle({ page, isPrivate = page.standing === "private" }: { page: PageView; isPrivate?: boolean }) {
  const searchAgain = (event: Event) => {
    event.preventDefault();
    startSearch({ query: page.title });
  };
  return (
    <p class="page-title" dir="auto">
      {page.is_query ? (
        <a href={`/search?${new URLSearchParams({ q: page.title })}`} onClick={searchAgain}>
          <Icon name="search" /> {page.title}
        </a>
      ) : (
        <PageLink url={page.url}>{page.title}</PageLink>
      )}{" "}
      {isPrivate && <PrivateBadge url={page.url} />}
    </p>
  );
}

export const pathText = (path: string) => path.replaceAll("/", " › ");

export function TopicPath({ path, linked }: { path: string; linked?: boolean }) {
  return linked ? (
    <a href={`/topics?${new URLSearchParams({ topic: path })}`}>{pathText(path)}</a>
  ) : (
    <>{pathText(path)}</>
  );
}

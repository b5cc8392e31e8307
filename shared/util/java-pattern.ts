/** A Java pattern, as `Matcher.matches` applies it. MapReduce builds some with `Pattern.quote`'s `\Q...\E`. */
export function wholeMatch(pattern: string): RegExp {
  const source = pattern.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (found, quoted?: string) =>
    quoted === undefined ? found : quoted.replace(/\W/g, '\\$&'),
  );
  return new RegExp(`^(?:${source})$`);
}

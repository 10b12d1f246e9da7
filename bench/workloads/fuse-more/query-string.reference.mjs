export function run(parameters) {
  const names = Object.keys(parameters);
  let text = '';
  let separator = '';
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (parameters[name] == null) continue;
    text += `${separator}${name}=${parameters[name]}`;
    separator = '&';
  }
  return text;
}

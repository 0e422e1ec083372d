/** A tag round another agent's message, alone or after a line that says who sent it. */
const RELAYED =
  /^\s*(?:Another Claude(?: Code)? session sent a message\b|(?:[^\n]{0,120}\bsent (?:you )?a message[^\n]{0,60}:\s*)?<(?:(?:task|agent)-notification|(?:teammate|agent|peer|cross-session)-message)[\s>])/;

/** Whether another agent wrote this. The client delivers such a message as a prompt. */
export function isRelayed(message: string): boolean {
  return RELAYED.test(message);
}

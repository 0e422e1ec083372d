export interface Tokenizer {
  readonly name: string;
  count(text: string): number;
}

export type TokenizerFactory = () => Tokenizer | Promise<Tokenizer>;

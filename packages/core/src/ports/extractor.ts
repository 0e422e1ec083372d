import type { Candidate, Message } from "../model/lessons/lesson.ts";

/** Finds the lessons in one message. */
export interface Extractor {
  extract(message: Message): Candidate[] | Promise<Candidate[]>;
}

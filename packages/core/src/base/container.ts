import "reflect-metadata/lite";
import { type DependencyContainer, instanceCachingFactory, container as root } from "tsyringe";

/** A typed token with its factory. Decorators are not used, because a forgotten `@inject` silently gives `undefined`. */
export interface Provider<T> {
  token: symbol;
  create(scope: Scope): T;
}

type Providers<Args extends unknown[]> = NoInfer<{ [I in keyof Args]: Provider<Args[I]> }>;

/** What `lazy` injects. */
export type Lazy<T> = () => Promise<T>;

/** A value that a function makes from others. A missing or misplaced need does not compile. */
export function derive<Args extends unknown[], T>(make: (...args: Args) => T, needs: Providers<Args>): Provider<T> {
  return { token: Symbol(make.name), create: (scope) => make(...(needs.map((need) => scope.get(need)) as Args)) };
}

/** A class with its collaborators. Write it under the class: a file that gathers them makes hooks load them all. */
export function provide<Args extends unknown[], T>(
  Class: new (...args: Args) => T,
  needs: Providers<Args>,
): Provider<T> {
  return derive((...args: Args) => new Class(...args), needs);
}

/** For a collaborator that is heavy and rarely needed. Its code is loaded at the first call. */
export function lazy<T>(load: () => Promise<Provider<T>>): Provider<Lazy<T>> {
  return { token: Symbol("lazy"), create: (scope) => async () => scope.get(await load()) };
}

/** A value that whoever makes the scope has to set. */
export function given<T>(name: string): Provider<T> {
  const create = (): never => {
    throw new Error(`No value was given for "${name}"`);
  };
  return { token: Symbol(name), create };
}

/** One for each workspace. A provider is registered at its first use, so a command loads only the code that it needs. */
export class Scope {
  private readonly services: DependencyContainer = root.createChildContainer();

  set<T>({ token }: Provider<T>, value: T): this {
    this.services.register(token, { useFactory: () => value });
    return this;
  }

  get<T>({ token, create }: Provider<T>): T {
    if (!this.services.isRegistered(token)) {
      this.services.register(token, { useFactory: instanceCachingFactory(() => create(this)) });
    }
    return this.services.resolve<T>(token);
  }
}

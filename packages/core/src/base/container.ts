import "reflect-metadata/lite";
import { type DependencyContainer, instanceCachingFactory, container as root } from "tsyringe";

export type Use = <T>(service: Service<T>) => T;

/** A typed token with its factory. A factory is used because a forgotten `@inject` silently gives `undefined`. */
export interface Service<T> {
  token: symbol;
  create(use: Use): T;
}

/** Without `create`, the value has to be provided before it is used. */
export function service<T>(name: string, create?: (use: Use) => T): Service<T> {
  const missing = (): never => {
    throw new Error(`No value was provided for the service "${name}"`);
  };
  return { token: Symbol(name), create: create ?? missing };
}

/** One for each workspace. A service is registered at its first use, so a command loads only the code that it needs. */
export class Container {
  private readonly services: DependencyContainer = root.createChildContainer();

  provide<T>({ token }: Service<T>, value: T): this {
    this.services.register(token, { useFactory: () => value });
    return this;
  }

  readonly use: Use = <T>({ token, create }: Service<T>): T => {
    if (!this.services.isRegistered(token)) {
      this.services.register(token, { useFactory: instanceCachingFactory(() => create(this.use)) });
    }
    return this.services.resolve<T>(token);
  };
}

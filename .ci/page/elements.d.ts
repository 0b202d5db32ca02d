// `check` adds each element of index.html by its id, so that an id that the page lacks is an error.
interface Elements {}

type ById = <Id extends string>(id: string extends Id ? Id : Id & keyof Elements) => Id extends keyof Elements ? Elements[Id] : HTMLElement;

interface HTMLFormControlsCollection {
  [name: string]: any;
}

interface EventTarget {
  addEventListener(type: "sent" | "refused" | "parsed", listener: (event: CustomEvent) => void): void;
}

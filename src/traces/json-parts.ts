import { isObject, type Json, type JsonObject } from '../domain/json.ts'

export function objectIn(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {}
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : []
}

export function numberIn(value: Json | undefined): number | undefined {
  return typeof value === 'number' ? value : undefined
}

export function textIn(value: Json | undefined): string {
  return typeof value === 'string' ? value : ''
}

import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import {
  jsonSchemaTransform,
  jsonSchemaTransformObject,
  validatorCompiler,
  type ZodTypeProvider,
} from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Administered } from './administered.ts';
import * as answers from './answers.ts';
import { clusterRoutes } from './cluster-routes.ts';
import { failureOf } from './failure.ts';
import { faultRoutes } from './fault-routes.ts';
import { hdfsRoutes } from './hdfs-routes.ts';
import { nodeRoutes } from './node-routes.ts';
import { yarnRoutes } from './yarn-routes.ts';

export async function adminRoutes(app: FastifyInstance, served: Administered): Promise<void> {
  app.setValidatorCompiler(validatorCompiler);
  // The compiler holds handlers to their answers' schemas, so no request pays for a second check.
  app.setSerializerCompiler(() => (answer) => JSON.stringify(answer));
  app.setErrorHandler((error, _request, reply) => {
    const { statusCode, message } = failureOf(error);
    return reply.code(statusCode).send({ message });
  });
  app.addHook('onRoute', ({ schema }) => {
    if (schema?.response) schema.response = { ...schema.response, default: answers.failure };
  });
  await app.register(swagger, {
    openapi: { openapi: '3.1.0', info: { title: "minidoop's admin API", version: '1' } },
    transform: jsonSchemaTransform,
    transformObject: jsonSchemaTransformObject,
  });

  const api = app.withTypeProvider<ZodTypeProvider>();
  for (const addRoutes of [clusterRoutes, nodeRoutes, hdfsRoutes, yarnRoutes, faultRoutes])
    addRoutes(api, served);
  app.get(
    '/api/v1/openapi.json',
    {
      schema: {
        operationId: 'getOpenApi',
        summary: 'This description',
        response: { 200: z.looseObject({}) },
      },
    },
    () => app.swagger(),
  );
}
